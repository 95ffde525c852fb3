"""The `questwright` program."""

import atexit
import gc
import importlib
import pkgutil
from functools import partial

import click

from . import commands

_NO_MEMORY = "There is not enough memory for this."

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at Python's 700, the collector takes a tenth of the imports' time


class _Commands(click.Group):
    """Each module or package in `commands/` is the command of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f".{cmd_name}", commands.__name__).command
        return command

    def invoke(self, ctx: click.Context) -> object:
        ctx.call_on_close(gc.unfreeze)  # see `content.py`; a program that calls us may go on
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click ends quietly
            raise
        except click.UsageError as error:  # it may quote a file's name
            raise click.UsageError(_harmless(error.format_message()), error.ctx) from None
        except (MemoryError, SystemError):  # Python 3.11 raises the second when it has no room for a call
            # It is said below, once the memory that the traceback holds is free.
            message = _NO_MEMORY
        except ImportError as error:
            if "failed to map segment" not in str(error):  # as Linux says of a library that does not fit
                raise
            message = _NO_MEMORY
        except (OSError, RuntimeError) as error:
            # Before Python 3.13, a link that leads to itself comes wrapped in a RuntimeError.
            cause = error.__context__ if type(error) is RuntimeError else error
            if not isinstance(cause, OSError):
                raise
            message = f"{cause.filename or 'A file or the output'}: {cause.strerror or cause}."
        raise click.ClickException(_harmless(message))


def _harmless(message: str) -> str:
    from ..runtime.kernel.text import harmless  # `--help` does without the runtime

    return harmless(message)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="questwright")
def main() -> None:
    """Write tabletop scenarios, check them and play them.

    PATH is a .qw file, a project folder or the name of shipped content. Commands that only run content
    also take a bundle.

    New here? Try `questwright play tutorial`, then `questwright new my_mission`.
    """
    atexit.register(gc.freeze)  # taking a large game apart, only to exit, takes as long as loading it
