"""The `weakside` command in the test's own process, which spares it the imports."""

from typer.testing import CliRunner

from weakside.cli.main import app


def weakside(*arguments):
    """What it printed. A refusal is raised as it is, and an exit with a message as AssertionError."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output
