# An old book of tides and stars: cream paper, engraved capitals, and gold on deep cloth.
fonts:
  text: Crimson Text
  titles: Cinzel
colours:
  paper: "#faf3e1"
  ink: "#2a2018"
  accent: red
  table: "#1f1512"
  highlight: "#e3bd6b"
  slate: "#34394a"
  teal: "#1b5053"
  green: "#35532c"
  amber: "#855410"
  red: "#7c2524"
  blue: "#233f6e"
  violet: "#4f2f5f"
  brown: "#5c3d22"
cards:
  all:
    frame: double
    heading: rule
    corner: tendril
    back: lattice
    emblem: compass
icons:
  azrak: gem
  magic: spark
