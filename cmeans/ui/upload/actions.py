"""This visitor's files, and the actions that change them. One that fails changes nothing."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit.typing import UploadedFile

from cmeans.data.decoding import is_image
from cmeans.data.reading.decisions import ROW_KEYS, excerpt
from cmeans.data.reading.sizes import check_bytes
from cmeans.experiment import Experiment, is_run_param
from cmeans.limits import MB, limits
from cmeans.text import InputError, Message
from cmeans.ui.runtime import controls, session, state, tab_data
from cmeans.ui.runtime.tab import UPLOADER
from cmeans.ui.runtime.upload import AnyUpload, File, PhotoUpload, Upload

# The overrides that are dropped when another changes: row 5 of one sheet says nothing of the next.
_RESETS = {
    "sheet": ("samples", *ROW_KEYS, "decimal", "totals"),
    "samples": ROW_KEYS,
    "first_row": ("header", "last_row"),
}
# Streamlit's server would otherwise pass a file above 1 MB through the disk.
MultiPartParser.spool_max_size = (limits().max_file_mb + 1) * MB


@dataclass
class UploadStatus:
    """What the session itself holds, which is none of the data."""

    expects_table: bool = True  # as after a link to an upload; the page then says why there is none
    tables: int = 0  # brought so far. Controls have it in their names, so a new table resets them


def status() -> UploadStatus:
    return session.own(UploadStatus)


def names_a_run() -> bool:
    """Whether the address is that of a run, which had a table, or only the way to bring one."""
    return any(is_run_param(name) for name in state.read() if name != "data")


def in_use() -> AnyUpload | None:
    return next(iter(tab_data.current().uploads), None)


def current() -> Upload | None:
    """The one in use, if it is a table."""
    return upload if isinstance(upload := in_use(), Upload) else None


def earlier() -> tuple[AnyUpload, ...]:
    return tab_data.current().uploads[1:]


def take_file(file: UploadedFile | None) -> None:
    if not isinstance(file, UploadedFile):
        return
    controls.retire(UPLOADER)
    # Streamlit would keep its own copy, outside the budget, for as long as the session lives.
    context = session.context()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    try:
        check_bytes(file.size)
        packed = file.getvalue() if is_image(file.getvalue()) else File.of(file.getvalue())
        file.truncate(0)  # while it waits to be read, it takes half the room
        _take(file.name, packed)
    except InputError as error:
        raise InputError("upload.refused", name=excerpt(file.name, 60), why=error.message) from None


def take_text(text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise InputError("upload.nothing_pasted")
    _take(Message("upload.pasted"), File.of(text.encode(errors="replace")))


def _take(title: str, file: File | bytes) -> None:
    """A table's file, or a photo's. One that is here already comes back with its choices."""
    mine = tab_data.current()
    if known := next((upload for upload in mine.uploads if upload.file == file), None):
        return bring_back(known, title)
    upload = Upload.of(title, file) if isinstance(file, File) else PhotoUpload.of(title, file)
    return _put_first(upload, mine.uploads)


def bring_back(upload: AnyUpload, title: str) -> None:
    """Use an earlier table again, with the run that was last made on it."""
    uploads = tab_data.current().uploads
    named = upload if title == upload.title else replace(upload, title=title)
    if upload is in_use():
        tab_data.storage.put(tab_data.current(), [named, *earlier()])
        status().tables += 1
    elif upload in uploads:
        _put_first(named, uploads, upload)
        if (run := upload.left_at) is not None:
            state.change(lambda _: run)


def _put_first(
    upload: AnyUpload, uploads: tuple[AnyUpload, ...], was: AnyUpload | None = None
) -> None:
    before = [replace(old, left_at=state.experiment()) for old in uploads[:1]]
    others = [old for old in uploads[1:] if old is not was]
    tab_data.storage.put(tab_data.current(), [upload, *before, *others])
    status().expects_table, status().tables = True, status().tables + 1
    controls.forget_refusals()
    if before:  # the first file keeps all settings, since a link may be made for it
        _forget_features(unscale=True)
    elif not names_a_run():
        state.change(lambda run: run)


def reread(key: str | None, value: Any = None) -> None:
    """Overrule one of the reader's decisions, or with no key, take all of them back."""
    if before := current():
        dropped = _RESETS.get(key, ()) if key else before.overrides
        overrides = {name: one for name, one in before.overrides.items() if name not in dropped}
        upload = Upload.of(before.title, before.file, **overrides | ({key: value} if key else {}))
        if upload.excerpt.kinds == before.excerpt.kinds:
            upload = upload.choosing(before.choices) if before.choices else upload
            upload = replace(upload, scale_chosen=before.scale_chosen)
        _revise(before, upload)


def choose(key: str, value: Any) -> None:
    """Set ``features``, ``label``, ``name`` or ``missing``. The class is never also a feature."""
    if before := current():
        choices = {"features": before.chosen("features"), **before.choices, key: value}
        if key == "label":
            choices["features"] = [name for name in choices["features"] if name != value]
        elif before.chosen("label") in choices["features"]:
            choices["label"] = None
        _revise(before, before.choosing(choices))


def note_scale_chosen() -> None:
    if (before := current()) and not before.scale_chosen:
        _revise(before, replace(before, scale_chosen=True))


def remove() -> None:
    tab_data.storage.put(tab_data.current(), ())
    status().expects_table = False
    _forget_features()


def _revise(before: Upload, after: Upload) -> None:
    tab_data.storage.put(tab_data.current(), [after, *earlier()])
    if before.chosen("features") != after.chosen("features"):
        _forget_features()


def _forget_features(*, unscale: bool = False) -> None:
    """Drop the settings that were made for other features, such as placed centers and the axes."""

    def edit(run: Experiment) -> Experiment:
        run = run.without_lengths()
        if unscale:
            run = run.restarted_with(source=replace(run.source, scale="none", sample=0))
        return run if isinstance(run.init, str) else run.restarted_with(init="random")

    state.change(edit, axes=None, look_k=None, colors=None)
