# VR's three models. Under `paper` they have the sizes that its search ended on, so they are not tuned again.
seq_transformer:
  families: [vr]
  encoder: {path: "periop.features.token_encoder:SequenceEncoder", quick: {bins: 5, most_tokens: 256}}
  model: &transformer
    path: periop.models.token_transformer:TokenTransformer
    settings: {batch_size: 32, stop_on: loss, patience: 5, cosine: false}
    paper: {width: 768, layers: 6, heads: 6, feed_forward: 256, dropout: 0.1, learning_rate: 0.00003, epochs: 100}
    quick: {width: 16, layers: 1, heads: 2, feed_forward: 32, dropout: 0.0, learning_rate: 0.01, epochs: 12, patience: 3}

count_transformer:
  families: [vr]
  encoder: {path: &counts "periop.features.token_encoder:CountEncoder", quick: {bins: 5, most_tokens: 256}}
  model: *transformer

count_xgboost:
  families: [vr]
  encoder: {path: *counts, settings: {most_tokens: 1000000}, quick: {bins: 5}}
  model:
    path: periop.models.trees:Trees
    paper: {rounds: 100, learning_rate: 0.3, depth: 6, l1: 0.0, l2: 1.0}
    quick: {rounds: 20, depth: 3}
  seeded: false
