"""Put a trained network and its vocabulary in the package: `python -m resources.icon_model.publish NET.onnx`.

Run it again on the shipped network after changing only the phrases in concepts.txt.
"""

import json
import sys
from pathlib import Path

from pointsay.perception.icons.concepts import DATA
from pointsay.perception.runtime import open_session
from resources.icon_model.labels import common_concepts


def main(path: Path) -> None:
    network = path.read_bytes()
    labels = json.loads(open_session(network).get_modelmeta().custom_metadata_map["labels"])
    common = {concept.label: concept.phrases for concept in common_concepts()}
    concepts = {label: common.get(label, {label: 1.0}) for label in labels}
    lines = (f"{json.dumps(label)}: {json.dumps(own, ensure_ascii=False)}" for label, own in concepts.items())
    DATA.mkdir(exist_ok=True)
    (DATA / "concepts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    (DATA / "icons.onnx").write_bytes(network)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
