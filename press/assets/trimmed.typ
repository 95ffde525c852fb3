// The pages of `sides.typ`, in a PDF that says where each is to be cut.

#let data = json("data.json")
#let (width, height, bleed) = (data.size.at(0) * 1mm, data.size.at(1) * 1mm, data.bleed * 1mm)

#set document(title: data.title, date: none)
#set page(width: width, height: height, bleed: bleed, margin: 0pt)

#for (file, number) in data.sides {
  page(place(top + left, dx: -bleed, dy: -bleed, box(width: width + 2 * bleed, height: height + 2 * bleed, image(file, page: number))))
}
