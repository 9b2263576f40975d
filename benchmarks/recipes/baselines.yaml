# DPWM's static baselines. The fields are those of benchmarks/recipe.py.
dnn:
  families: [dpwm]
  encoder: {path: "periop.features.table_encoder:TableEncoder", settings: {scaled: true}}
  model:
    path: periop.models.dnn:Dnn
    settings: {weight_decay: 0.01}
    quick: {hidden: 64, layers: 2, epochs: 15, patience: 4, batch_size: 128, learning_rate: 0.003}
  search:
    learning_rate: {low: 0.0001, high: 0.01, log: true}
    dropout: {low: 0.0, high: 0.6}
