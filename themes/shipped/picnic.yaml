# A bright afternoon: round letters, checked cloth and daisies, on a light table.
fonts:
  text: Nunito
  titles: Fredoka
colours:
  paper: "#fffdf7"
  ink: "#33283c"
  accent: red
  table: "#fdf1d8"
  highlight: "#ffc93c"
  slate: "#5f76a8"
  teal: "#14a3a0"
  green: "#4fa845"
  amber: "#f08c1e"
  red: "#e8504f"
  blue: "#3b8be0"
  violet: "#9a62d4"
  brown: "#b87545"
cards:
  all:
    edge: own
    background: gingham
    frame: round
    margin: 3
    heading: bar
    back: confetti
    emblem: daisy
icons:
  azrak: gem
  magic: spark
