"""RecTools' full softmax, less its work on padding: the same loss in a fraction of the time."""

from rectools.models.nn.transformers.lightning import TransformerLightningModule
from torch.nn.functional import cross_entropy


class WithoutPadding(TransformerLightningModule):
    def training_step(self, batch, batch_idx):
        items, is_real = self.torch_model.item_model.get_all_embeddings(), batch["y"] > 0
        sessions = self.torch_model.encode_sessions(batch, items)[is_real]
        return cross_entropy(sessions @ items.T, batch["y"][is_real])
