"""Distil one small vector for each English word from a sentence model, so that no model has to run in the app.

Run from the repository's root: python -m resources.words.build_vectors CATALOGUES
It needs `pip install huggingface-hub tokenizers`. Then run `tune_vectors`, which makes the file that is shipped.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from pointsay.grounding.offline.words.text import words_of
from pointsay.perception.icons import vocabulary
from pointsay.perception.runtime import open_session
from resources.words.catalogues import pairs_of

TEACHER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 128
_BATCH = 256


def embed(words: list[str], tokenizer_file: str) -> np.ndarray:
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.padding = None
    encode, by_length = tokenizer.compile().encode, defaultdict(list)
    for row, word in enumerate(words):
        ids = encode(word).ids
        by_length[len(ids)].append((row, ids))
    session = open_session(Path(hf_hub_download(TEACHER, "onnx/model_quantized.onnx")), threads=1)
    vectors = np.zeros((len(words), 384), np.float32)
    for group in by_length.values():
        for start in range(0, len(group), _BATCH):
            rows, ids = map(np.array, zip(*group[start : start + _BATCH], strict=True))
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[rows] = session.run(None, feed)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main(catalogues: Path) -> None:
    uses = Counter(word for english, _ in pairs_of(catalogues, "de") for word in words_of(english))
    tokenizer_file = hf_hub_download(TEACHER, "tokenizer.json")
    common = json.loads(Path(tokenizer_file).read_bytes())["model"]["vocab"]
    of_icons = {word for phrase in vocabulary().phrases for word in words_of(phrase)}
    known = {*common, *of_icons, *(word for word, count in uses.items() if count > 1)}
    words = sorted(word for word in known if word.isalpha() and word.isascii())
    vectors = embed(words, tokenizer_file)
    vectors -= vectors.mean(axis=0)
    # The directions that matter are those in which the words of software differ.
    weights = np.log(2 + np.array([uses[word] for word in words], np.float32))[:, None]
    vectors = (
        vectors @ np.linalg.eigh((vectors * weights).T @ (vectors * weights))[1][:, : -DIMENSIONS - 1 : -1]
    )
    np.savez_compressed(
        Path(__file__).with_name("distilled.npz"),
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        uses=np.array([uses[word] for word in words], np.uint16),
        vectors=np.round(63 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
