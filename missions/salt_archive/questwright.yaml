title: The Salt Archive
authors: [The Questwright authors]
language: en
