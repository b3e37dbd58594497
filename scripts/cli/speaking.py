"""A command whose complaints about its own options follow `--lang`. Click has those only in English."""

import click

from ...hdl.errors import BadInput, suggest
from ...hdl.language import LANGUAGES, _, english_or, speaking, system_language
from .options import language_option


class SpeakingCommand(click.Command):
    allow_extra_args = True  # So that they can be named, and refused, here.

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        with speaking(_language_in(arguments)):
            try:
                extra = super().parse_args(context, arguments)
            except click.UsageError as error:
                raise BadInput(english_or(error.format_message(), self._describe(error))) from None
            if extra and not context.resilient_parsing:
                message = _("there is an extra argument, {argument!r}; put a text that has spaces in quotes")
                raise BadInput(message.format(argument=extra[0]))
        return extra

    def _describe(self, error: click.UsageError) -> str:
        options = {name: option for option in self.params if isinstance(option, click.Option) for name in option.opts}
        if isinstance(error, click.NoSuchOption):
            cure = suggest(error.option_name, options)
            return _("there is no option {option}; {cure}").format(option=error.option_name, cure=cure)
        if isinstance(error, click.BadOptionUsage):
            takes_value = error.option_name in options and not options[error.option_name].is_flag
            message = _("{option} needs a value") if takes_value else _("{option} takes no value")
            return message.format(option=error.option_name)
        if isinstance(error, click.BadParameter) and error.param and isinstance(error.param.type, click.Choice):
            return f"{error.param.opts[0]}: {suggest('', map(str, error.param.type.choices))}"
        return error.format_message()


def _language_in(arguments: list[str]) -> str:
    """Reads `--lang` alone, since the other arguments may be wrong."""
    reader = language_option(click.Command("language", add_help_option=False))
    context = reader.make_context("", arguments.copy(), resilient_parsing=True, ignore_unknown_options=True)
    language = context.params.get("lang")
    return str(language) if language in LANGUAGES else system_language()
