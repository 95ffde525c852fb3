title: The Stopped Town
authors: [The Questwright authors]
language: en
