// Some chapters and passages, each on a page that is just large enough.

#import "pages.typ": *
#show: house-style
#show: page-style
#set page(height: auto, margin: 5mm, fill: white)

#for chapter in data.chapters { page(width: 186mm, { headline(chapter.title); chapter-text(chapter) }) }
#if data.passages != () { page(width: 94.5mm, passages(data.passages)) }
