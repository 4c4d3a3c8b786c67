"""judou's tagger in PyTorch: the benchmarks' peer, and the GPU trainer of the built-in models.

network.py     the layers                     corpus.py     passages, and batches cut from them
memory.py      the n-gram tables              books.py      the weight of each book
inputs.py      what the network is told       hints.py      the marks that training lets it see
checkpoint.py  judou's model files            loss.py       what it should answer
predict.py     probabilities and scores       muon.py       the optimiser
export.py      ONNX                           train.py      the loop; `python -m twin` runs it
"""
