// A page for each side of a card, with its bleed.

#import "faces.typ": *
#show: house-style

#let bleed = data.bleed * 1mm
#set page(width: data.size.at(0) * 1mm + 2 * bleed, height: data.size.at(1) * 1mm + 2 * bleed, margin: 0pt, fill: white)

#for index in data.sides { page(place(top + left, draw(face-at(index), data.size, bleed: bleed))) }
