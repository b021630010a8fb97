"""The contenders in Python, on one thread, and the export of the entailment model. See ./contender.ts."""

import json
import resource
import sys
import time
from pathlib import Path

import torch

torch.set_num_threads(1)


def serve(tasks):
    for line in sys.stdin:
        request = json.loads(line)
        started = time.perf_counter()
        scores = tasks[request["task"]](request)
        ms = 1000 * (time.perf_counter() - started)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)
        print(json.dumps({"ms": ms, "scores": scores, "peakMiB": peak}), flush=True)


def cosine(model):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(model, device="cpu")
    known = []

    def embed(texts):
        return encoder.encode(texts, normalize_embeddings=True)

    def score(request):
        vectors = embed([text for pair in request["pairs"] for text in pair])
        return (vectors[0::2] * vectors[1::2]).sum(1).tolist()

    def rank(request):
        if not known:
            known.append(embed(request["documents"]))
        return (known[0] @ embed([request["query"]])[0]).tolist()

    serve({"score": score, "rank": rank})


def train(model, bfloat16):
    """The step of ./trainer.ts."""
    from transformers import AutoModel

    bert = AutoModel.from_pretrained(model, hidden_dropout_prob=0, attention_probs_dropout_prob=0).train()
    bert.embeddings.word_embeddings.requires_grad_(False)
    trained = [weight for weight in bert.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=6e-5, fused=True)

    def step(request):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(text) for text in request["ids"]], batch_first=True)
        mask = ids > 0
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=bfloat16):
            states = bert(input_ids=ids, attention_mask=mask).last_hidden_state
        first, second = (states * mask[..., None]).sum(1).chunk(2)
        loss = (torch.cosine_similarity(first, second) - torch.tensor(request["labels"])).square().mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        return [loss.item()]

    serve({"step": step})


def export(model, folder):
    """Writes the model in transformers.js's layout, by PyTorch's exporter and ONNX Runtime's quantizer."""
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    graphs = Path(folder, "onnx")
    graphs.mkdir(parents=True, exist_ok=True)
    tokenizer = AutoTokenizer.from_pretrained(model)
    classifier = AutoModelForSequenceClassification.from_pretrained(model).eval()
    tokenizer.save_pretrained(folder)
    classifier.config.save_pretrained(folder)
    sample = tokenizer(["Turn it on.", "On."], ["Switch it on.", "Off."], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        classifier,
        tuple(sample[name] for name in names),
        graphs / "model.onnx",
        input_names=names,
        output_names=["logits"],
        dynamic_axes={"logits": {0: "batch"}, **{name: {0: "batch", 1: "length"} for name in names}},
        dynamo=False,
    )
    quantize_dynamic(graphs / "model.onnx", graphs / "model_quantized.onnx", per_channel=True, reduce_range=True)
    (graphs / "model.onnx").unlink()


{"cosine": cosine, "train": train, "export": export}[sys.argv[1]](**json.loads(sys.argv[2]))
