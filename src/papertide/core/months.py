"""The months' names in the languages that journals' feeds write their dates in."""

from papertide.core.text import fold

# English, German, Dutch, French, Spanish, Portuguese, Italian, Swedish, Indonesian, Turkish,
# Polish, Russian and Ukrainian. A name that begins one already listed is left out.
_NAMES = (
    "january janner januari janvier enero janeiro gennaio ocak stycznia января январь січня",
    "february februari fevrier febrero fevereiro febbraio subat lutego февраля февраль лютого",
    "march marz mrz maart mrt mars marzo marco maret mart marca марта березня",
    "april avril abril aprile nisan kwietnia апреля апрель квітня",
    "may mei mayo maio maggio mayıs maja мая маи травня",
    "june juni juin junio junho giugno haziran czerwca июня июнь червня",
    "july juli juillet julio julho luglio temmuz lipca июля июль липня",
    "august augustus aout agosto augusti agustus sierpnia августа серпня",
    "september septembre septiembre setembro settembre eylul wrzesnia сентября сентябрь вересня",
    "october oktober octobre octubre outubro ottobre ekim pazdziernika октября октябрь жовтня",
    "november novembre noviembre novembro kasım listopada ноября ноябрь листопада",
    "december dezember decembre diciembre dezembro dicembre desember aralık grudnia декабря грудня",
)


def month_named(name: str) -> int | None:
    """The number of the month that a name or its abbreviation means, if it means only one."""
    if name[:-1].isdecimal():  # As in "6月".
        return int(name[:-1])
    months = [number for number, names in enumerate(_NAMES, 1) if f" {fold(name)}" in f" {names}"]
    return months[0] if len(months) == 1 else None
