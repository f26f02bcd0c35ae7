import click


@click.command()
def show() -> None:
    pass


@click.command()
def explain() -> None:
    pass


@click.command()
def compare() -> None:
    pass
