import click


@click.command()
def learn() -> None:
    pass
