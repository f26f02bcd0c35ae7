import click


@click.command()
def diff() -> None:
    pass
