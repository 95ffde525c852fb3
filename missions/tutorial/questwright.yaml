title: A Name for the Comet
authors: [The Questwright authors]
language: en
