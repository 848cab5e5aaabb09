"""Write a language model of one layer with random weights, for `task_scale.py --backbone`.

python scripts/measure/tiny_backbone.py FOLDER

A real backbone's own time and memory would hide those of the examples.
"""

import sys
from typing import Any

import tokenizers
import torch
import transformers
from synthetic_papers import synthetic_paper

END = "</s>"


def main() -> None:
    library: Any = transformers
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token=END))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    texts = (paragraph.text for paragraph in synthetic_paper(0)[1].paragraphs)
    trainer = tokenizers.trainers.WordLevelTrainer(vocab_size=1000, special_tokens=[END])
    core.train_from_iterator(texts, trainer)
    tokenizer = library.PreTrainedTokenizerFast(tokenizer_object=core, eos_token=END)
    sizes = {"vocab_size": 1000, "n_embd": 64, "n_layer": 1, "n_head": 2}
    torch.manual_seed(0)
    model = library.GPT2LMHeadModel(library.GPT2Config(bos_token_id=0, eos_token_id=0, **sizes))
    for part in (tokenizer, model):
        part.save_pretrained(sys.argv[1])


if __name__ == "__main__":
    main()
