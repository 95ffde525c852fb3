title: Two Lights
authors: [The Questwright authors]
language: en
