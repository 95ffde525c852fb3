title: The Night Post
authors: [The Questwright authors]
language: en
