"""The command line: a thin layer on the library. Commands import it late, so that --help is quick."""

import gc
import io
import os
import sys

import click

from raq2sql.cli import diffing, inspecting, learning, mending, querying, storing, structure, studio
from raq2sql.cli.terminal import say
from raq2sql.model.errors import Error


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="raq2sql")
def cli() -> None:
    """Extract data from web pages by where a reader sees it.

    \b
    QUERY is a .raq file or the query's text. PAGE is a URL, an HTML or MHTML file, a web archive
    (WARC, WACZ or HAR), or a folder of them.
    Exit status: 0 success, 1 a difference, 2 bad input, 3 a page failed or an extraction broke.
    """


for _command in (
    structure.fields,
    structure.tables,
    structure.records,
    studio.studio,
    learning.learn,
    querying.run,
    storing.capture,
    diffing.diff,
    mending.mend,
    querying.sql,
    inspecting.show,
    inspecting.explain,
    inspecting.compare,
    querying.compile_,
    storing.snapshots,
    storing.prune,
    storing.export,
    storing.import_,
):
    cli.add_command(_command)


def main() -> None:
    gc.set_threshold(200_000)  # a short run is mostly imports, which make no garbage
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows, click would expand *, $, % and ~, which stand in queries, prices and addresses.
        status = cli(prog_name="raq2sql", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except Error as error:
        say(f"error: {error}", keep_lines=True)
        status = error.exit_status
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        say(usage.getvalue().rstrip(), keep_lines=True)
        status = 2
    except click.Abort:
        say("interrupted")
        status = 130
    except (SystemExit, BrokenPipeError):
        # Click ends with 1 when a pipe closes, but 1 means a difference.
        gc.collect()  # so that an unpacked archive is removed
        os._exit(141)
    except OSError as error:
        say(f"error: {error.filename or 'output'}: {error.strerror or error}")
        sys.stdout = None  # or Python would try it again on its way out
        status = 2
    except Exception:
        sys.excepthook(*sys.exc_info())
        status = 70  # a fault of ours
    gc.freeze()  # or Python would walk every object on its way out
    sys.exit(status)
