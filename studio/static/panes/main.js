// What is shown beside the text.
