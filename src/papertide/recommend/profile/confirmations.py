"""What the reader is told of an edit. It is read off the profile before and after."""

from papertide.core.http.service import public_address
from papertide.core.records.events import Edit
from papertide.core.records.profile import Profile
from papertide.core.text import counted
from papertide.recommend.profile.edits import apply_edit
from papertide.recommend.profile.items import SUBSCRIBED, items_of, weights_of, with_key

_NOUNS = {"must-read": "must-read rule", "paper-type": "paper type", "topic": "secondary topic"}
_UNORDERED = ("directions", "candidates", "must_read", "categories", "feeds", "subscriptions")


def changes_nothing(profile: Profile, edit: Edit) -> bool:
    after = apply_edit(profile, edit)
    return all(
        set(value) == set(getattr(after, name))
        if name in _UNORDERED
        else value == getattr(after, name)
        for name, value in profile
    )


def describe_edit(profile: Profile, edit: Edit) -> str:
    """What the edit does to `profile`, in the words that the reader is told."""
    after = apply_edit(profile, edit)
    if edit.part == "direction":
        return _of_direction(profile, after, edit)
    said = _of_item(profile, edit)
    if changes_nothing(profile, edit):
        return f"Nothing changed, since that was so already: {said[0].lower()}{said[1:]}"
    return said + _side_effect(profile, after, edit)


def _of_direction(before: Profile, after: Profile, edit: Edit) -> str:
    old, new = with_key(before, edit.value), with_key(after, edit.value)
    end = f" until {edit.until}, after which that lapses" if edit.until else ""
    if old is None:
        return f"Added the direction “{edit.value}”{end}"
    it = f"the direction “{old.name}”"
    if new is None:
        return f"{'Dismissed' if edit.action == 'dismiss' else 'Removed'} {it}"
    if changes_nothing(before, edit):
        return f"Nothing changed, since you have {it} already, at weight {old.weight:.2f}"
    if new.name != old.name:
        return f"Renamed {it} to “{new.name}”"
    if new.is_confirmed and (old in before.candidates or not old.is_confirmed):
        return f"Confirmed {it}"
    if old.until and not new.until:
        end = ", with no end date any more"
    if f"{new.weight:.2f}" == f"{old.weight:.2f}":
        return f"Kept {it} at weight {new.weight:.2f}{end}"
    verb = "Raised" if new.weight > old.weight else "Lowered"
    return f"{verb} {it} from {old.weight:.2f} to {new.weight:.2f}{end}"


def _of_item(before: Profile, edit: Edit) -> str:
    if edit.part == "digest-size":
        if edit.action == "remove":
            return "Removed your own limit on a digest's papers"
        return f"Showing at most {counted(int(edit.value), 'paper')} a day, from the next digest on"
    if edit.part in SUBSCRIBED:
        holder = before if edit.action == "remove" else apply_edit(before, edit)
        one = next(one for one in holder.subscriptions if one.key == edit.value)
        done = "Removed" if edit.action == "remove" else "Following"
        return f"{done} the {edit.part} “{one.name}” ({one.detail})"
    value = public_address(edit.value) if edit.part == "feed" else edit.value
    weight = 1.0 if edit.weight is None else edit.weight
    it = f"the {_NOUNS.get(edit.part, edit.part)} “{value}”"
    if edit.action == "remove":
        verb = {"muted": "Unmuted", "report": "Reset the report's"}.get(edit.part, "")
        return f"{verb} “{value}”" if verb else f"Removed {it}"
    if edit.part == "must-read":
        return f"Always showing the {edit.detail} “{value}”"
    if edit.part == "report":
        return f"Set the report's {value} to {edit.detail}"
    if weight == 0 and edit.part not in ("category", "feed"):
        return f"Set “{value}” to weight 0, so it has no effect"
    if edit.part == "muted":
        return f"Muted “{value}”" if weight == 1 else f"Showing less “{value}”"
    if edit.part in ("method", "application", "paper-type"):
        is_code = (edit.part, value) == ("paper-type", "code")
        verb = "Preferring" if weight > 0 else "Avoiding"
        return f"{verb} {'papers that come with code' if is_code else it}"
    old = weights_of(before, edit.part).get(value, weight)
    if old == weight:
        return f"Added {it}"
    return f"{'Raised' if weight > old else 'Lowered'} {it} from {old:.2f} to {weight:.2f}"


def _side_effect(before: Profile, after: Profile, edit: Edit) -> str:
    if after.categories and after.categories_chosen != before.categories_chosen:
        return "; your other categories now limit your digests"
    if edit.action == "remove" or edit.part == "digest-size":
        return ""
    rules = [rule for rule in before.must_read if rule not in after.must_read]
    gone = sorted(set(items_of(before, edit.part)).difference(items_of(after, edit.part)))
    replaced = [f"the {rule.kind} “{rule.value}”" for rule in rules] or [f"“{it}”" for it in gone]
    return f", in place of {' and '.join(replaced)}" if replaced else ""
