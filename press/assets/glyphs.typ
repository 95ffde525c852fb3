// Each character by itself. As an archival PDF this fails if one has no glyph.

#import "text.typ": *
#show: house-style

#data.characters.join(" ")
