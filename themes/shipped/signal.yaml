# An instrument panel at night: light type on dark glass, cut corners, and a sweep of radar.
fonts:
  text: Barlow
  titles: Chakra Petch
colours:
  paper: "#111a26"
  ink: "#e6eef5"
  accent: teal
  table: "#070b12"
  highlight: "#5fe3d4"
  slate: "#9db4d0"
  teal: "#45d6c8"
  green: "#8fdc6a"
  amber: "#ffbe4d"
  red: "#ff8273"
  blue: "#6db6ff"
  violet: "#c29bff"
  brown: "#e0a878"
  grey: "#98a3b0"
  yellow: "#f2e26b"
cards:
  all:
    edge: table
    frame: cut
    heading: bar
    back: radar
    emblem: reticle
icons:
  azrak: gem
  magic: spark
