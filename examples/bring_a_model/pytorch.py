"""Train a bag of event codes with PyTorch for one epoch."""

import torch

import periop

events = periop.load("dpwm_mimic", root="out").train.to_torch("any_complication")
model = torch.nn.EmbeddingBag(len(events.vocabulary), 1, padding_idx=0)
optimiser = torch.optim.Adam(model.parameters(), lr=0.05)
for batch in torch.utils.data.DataLoader(events, batch_size=32, shuffle=True, collate_fn=events.collate):
    loss = torch.nn.functional.binary_cross_entropy_with_logits(model(batch["code"])[:, 0], batch["label"])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
print(f"last loss {loss.item():.3f}")
