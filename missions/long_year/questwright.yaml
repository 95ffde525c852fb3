title: The Long Year
authors: [The Questwright authors]
language: en
