title: The Glass Orchard
authors: [The Questwright authors]
language: en
