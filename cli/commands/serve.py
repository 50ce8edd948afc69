import gc
from functools import cache
from inspect import Parameter, Signature
from typing import Any

import typer
from typer.core import TyperCommand

app = typer.Typer()


@cache
def _options() -> list[Any]:
    """One for each setting. They take any text, since the settings check it."""
    from weakside.service.settings import Settings

    def declared(**_: Any) -> None: ...

    parameters = []
    for name, field in Settings.model_fields.items():
        shown: Any = field.json_schema_extra
        default = shown["unset"] or field.default
        text = f"{field.description}  [default: {default}]" if default else field.description
        option = typer.Option(
            None,
            *([] if field.annotation is bool else [f"--{name.replace('_', '-')}"]),
            help=text,
            metavar=shown["metavar"],
            hidden=not text,
        )
        kind = bool if field.annotation is bool else str
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind))
    declared.__dict__["__signature__"] = Signature(parameters)
    command = typer.Typer(add_completion=False)
    command.command()(declared)
    return typer.main.get_command(command).params


class WithSettings(TyperCommand):
    """Takes its options from the service's settings, and only when asked, so other commands start sooner."""

    params = property(lambda _: _options(), lambda *_: None)

    def invoke(self, context: Any) -> Any:
        return context.invoke(self.callback)


SHARED: dict[str, Any] = {
    "cls": WithSettings,
    "epilog": "Each option is also an environment variable, such as WEAKSIDE_DATA_DIR for --data-dir.",
}


@app.command("demo", help="Serve, with a synthetic game playing live and four to study.", **SHARED)
@app.command("serve", **SHARED)
def serve(context: typer.Context) -> None:
    """Run the service: feeds in, tablets and REST out."""
    from pydantic import ValidationError

    from weakside.engine.errors import WeaksideError
    from weakside.service.settings import Settings

    given = {name: value for name, value in context.params.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        mistake = error.errors()[0]
        name = str(mistake["loc"][0])
        where = f"--{name.replace('_', '-')}" if name in given else f"WEAKSIDE_{name.upper()}"
        raise WeaksideError(f"{where}: {mistake['msg']}, not {mistake['input']}") from None

    gc.disable()  # until the service is ready: looking for garbage among imports takes a tenth of the start
    try:
        from weakside.service.server import demo, serve

        (demo if context.info_name == "demo" else serve)(settings)
    finally:
        gc.enable()
