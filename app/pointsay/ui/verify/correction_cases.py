"""Making test cases of the corrections that a person makes in the Control tab."""

import asyncio
from typing import TYPE_CHECKING

from pointsay.control.preview import Preview
from pointsay.evaluation import dataset_store, verdicts
from pointsay.evaluation.editing import Screenshot, SetEditor
from pointsay.grounding.result import checked_description
from pointsay.ui.verify.tab import VerifyTab

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext


async def add_to_set(context: "AppContext", preview: Preview) -> None:
    """Save each target that the person chose, with the picture that they chose it on, in "Corrections"."""
    source, shot = (
        dataset_store.shelved(dataset_store.CORRECTIONS),
        await asyncio.to_thread(Screenshot.of, preview.scene),
    )
    tab = context.window.findChild(VerifyTab)
    current = tab.current if tab and tab.current.source.path == source.path else None
    editor = current.editor if current else SetEditor(await asyncio.to_thread(source.open))
    for words, target in preview.corrections():
        words, folder = checked_description(words), editor.set.pictures
        case = editor.find(folder / shot.name, words) or shot.new_case(folder, words)
        saving = editor.put(shot.with_program(verdicts.boxed(case, [target.box])), shot)
        await (current.changed(saving) if current else asyncio.shield(asyncio.wrap_future(saving)))

    def show() -> None:
        tab = context.window.open_tab("Verify")
        assert isinstance(tab, VerifyTab)
        context.spawn(tab.show_set(source, last=True))

    context.tell(
        f'Added to the set "{dataset_store.CORRECTIONS}", with a picture of the whole screen.',
        "",
        ("Show", show),
    )
