"""Make the stored answers and features that `strucpal_lite.data.load_routing` reads.

    pip install -e ".[text]" torch transformers
    python -m benchmarks.routing

It downloads Banking77 and two models (1.1 GB), and takes about six minutes on one core.
"""

import json

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from tqdm import tqdm

from strucpal_lite.data import embed_texts, read_banking77
from strucpal_lite.data.embeddings import ENCODER
from strucpal_lite.data.extracts import FOLDER, FORMAT_VERSION
from strucpal_lite.data.text import BANKING77_SHA256

MODEL = "google/flan-t5-base"
REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
CREDIT = (
    "Derived from the test split of Banking77, by PolyAI (Casanueva et al., 2020, arXiv "
    "2003.04807), CC BY 4.0. The intents are PolyAI's labels, and their grouping into desks is "
    "this project's. log_p is model-labelled."
)

DESKS = {
    "card delivery": "card_arrival card_delivery_estimate order_physical_card getting_spare_card",
    "cash machine": "atm_support card_swallowed declined_cash_withdrawal "
    "wrong_amount_of_cash_received",
    "bank transfer": "cancel_transfer failed_transfer transfer_timing "
    "transfer_not_received_by_recipient",
    "top-up": "top_up_failed pending_top_up top_up_limits automatic_top_up",
    "currency exchange": "exchange_rate exchange_charge exchange_via_app fiat_currency_support",
    "payment": "declined_card_payment pending_card_payment card_payment_not_recognised "
    "transaction_charged_twice",
    "identity check": "verify_my_identity why_verify_identity unable_to_verify_identity "
    "verify_source_of_funds",
    "PIN or passcode": "change_pin pin_blocked passcode_forgotten get_physical_card",
}
DESK_OF = {intent: c for c, intents in enumerate(DESKS.values()) for intent in intents.split()}
OPTIONS = ", ".join(DESKS)
PROMPTS = [
    f"A customer writes to a bank: {{text}}\nWhat is this about? Options: {OPTIONS}.",
    f"Classify the message as one of: {OPTIONS}.\nMessage: {{text}}\nTopic:",
    "{text}\n\nWhich topic is this question about?\nOPTIONS:\n- " + "\n- ".join(DESKS),
]
# Our own, so that a chapter can show whole questions without holding a copy of Banking77.
EXAMPLES = [
    "What rate do I get when I change euros into dollars?",
    "I sent my landlord the rent on Monday and she still doesn't have it.",
    "The ATM gave me 20 pounds less than I asked for.",
]


def language_model():
    """Return `ask`, which gives the log probability that the reply starts like each desk's name."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, revision=REVISION).eval()
    first_tokens = [tokenizer(desk).input_ids[0] for desk in DESKS]
    if len(set(first_tokens)) < len(DESKS):
        raise ValueError("Each desk's name must start with a token of its own.")

    @torch.inference_mode()
    def ask(prompt, texts):
        prompts = [prompt.format(text=text.strip()) for text in texts]
        scores = np.empty((len(prompts), len(DESKS)))
        by_length = np.argsort([len(prompt) for prompt in prompts])  # so that little is padding
        for batch in tqdm(np.array_split(by_length, -(-len(prompts) // 16)), "asking"):
            tokens = tokenizer([prompts[i] for i in batch], padding=True, return_tensors="pt")
            start = torch.full((len(batch), 1), model.config.decoder_start_token_id)
            logits = model(**tokens, decoder_input_ids=start).logits[:, 0]
            scores[batch] = logits.log_softmax(dim=1)[:, first_tokens].numpy()
        return scores

    return ask


def questions():
    """The desks' questions: four of each intent to choose the prompt on, and the others."""
    table = read_banking77()
    table = table[table["category"].isin(DESK_OF)]
    table = table.assign(desk=table["category"].map(DESK_OF))
    trial = table.groupby("category").sample(4, random_state=0)
    return trial, table.drop(trial.index)


def word_table(texts):
    """Which text has which word, for the words that three texts or more have."""
    return CountVectorizer(binary=True, min_df=3, dtype=bool).fit_transform(texts).toarray()


def short_embeddings(texts):
    """The 64 main directions of the embeddings, in steps of 1/127 so that each is one byte."""
    short = PCA(64, svd_solver="full").fit_transform(embed_texts(texts))
    return np.round(127 * short).astype(np.int8)


def main():
    trial, kept = questions()
    embeddings = short_embeddings(kept["text"])
    ask = language_model()
    accuracy = {p: np.mean(ask(p, trial["text"]).argmax(axis=1) == trial["desk"]) for p in PROMPTS}
    prompt = max(accuracy, key=accuracy.get)
    about = {
        "format_version": FORMAT_VERSION,
        "credit": CREDIT,
        "texts_sha256": BANKING77_SHA256,
        "encoder": ENCODER,
        "model": MODEL,
        "revision": REVISION,
        "prompt": prompt,
        "trial_rows": sorted(trial.index),
        "trial_accuracy": accuracy,
        "examples": dict(zip(EXAMPLES, ask(prompt, EXAMPLES).round(3).tolist(), strict=True)),
    }
    np.savez_compressed(
        stored := FOLDER / "routing.npz",
        about=json.dumps(about),
        desks=list(DESKS),
        rows=kept.index,
        intents=kept["category"].to_numpy(dtype=str),
        y=kept["desk"],
        log_p=ask(prompt, kept["text"]).astype(np.float32),
        words=word_table(kept["text"]),
        embeddings=embeddings,
    )
    print(f"Wrote {stored}")


if __name__ == "__main__":
    main()
