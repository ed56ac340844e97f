version: 1
name: Customers
timeout: 30
steps:
  - do: click Begin
    timeout: 0.2
  - type "{Pwd}" into the Name field
  - click the letters box
  - click Save
targets:
- words: Begin
  role: button
  text: New customer
  look: iVBORw0KGgoAAAANSUhEUgAAAKYAAAAZCAIAAAA0dsKAAAAFxElEQVR4Ae2aaUhVWxTH3zUzFVMjh9QGXmqlglgOoJkW0SAkWOBQlFCmFoKaCoKSqRChBeaHpEGISPODqZHmCJFTYoaCOOQAKpoTlUORQzb8atvlggTvS+9cjmd/2K6zz9rr7L3+a9r7qpqamurv7//48eP79+//UZp8NbBx40YTE5Pt27erWlpaVCrV7t275btZZWfLGmhtbQVrHfxbwXuVGMWePXtmZ2d1ieffv39fJXtWtgncumhBgXxVmcJPyGkK6kIP8u5J5GxQR96bVHa3UgPLgV3x8pWqkeuI9JA7Ozvb2tqWlJQIFX/69Gnbtm1SXRJwRTEzM+Pq6ipXvNmX9JCzCO4Gnj596u/vDy3ijVRR5/79+xgchxkZQ/4zl6NfCRsLuHz5ckJCwufPn8Uy1EvC4U6dOmVlZeXk5FReXj43N7dhw4bJyUnYGhoaDAwM2tvboXt6erZs2fLt2zf1Lj58+HDmzBlzc/PNmzc/fPiQuweYv3z5Ihh4BbTQz58/d3Nzs7GxcXBwKCsre/DgwZ07d65cubJz586XL18iMCMjA3rTpk2hoaHT09NMaWxsPH78eFRUlKWl5a5du5AQHR3NCnfs2FFRUSHkd3Z27tu3j1n79+/v6+sTs0JCQm7dumVhYXHz5k3BJkmPbrWifDtw4ICLi0tmZiYL0mzx8fHGxsbDw8PAdu7cOWzCw8MDpcNTVVUFTtXV1dCM+Pr6inJUTI+JieERdXPfdPjwYU2ZmnRiYuK1a9dGRkZqamrc3d3B9dixY2lpaW/evPH09MzPzy8uLq6rqxsYGNDX14+NjRVz+bSXl9fY2FhkZGRAQICjoyMSUlNTkQbD169fAwMDw8PDYYA4f/68mFVfX4+B9vb2XrhwQYxI1Uvv5Rg7arp+/fq9e/fQCI/ogn5paQmN4/06OjoYBAC/ePEC7wFg3lZWVl66dAnIodGmj48PhGhMJE2kpKRgLmZmZvg640KmYFDTeHBeXh4mZW1tLdiWRfz68/jxY7yZ8XXr1iUnJ1NtLC4u8oZIc/LkSYT4+flhWIBKD41l8JYkBdvp06ehw8LCXr9+/e7dO2hqFPybJenp6fEoVWPZ0kMuACC6gm5cXJxwVjRCVCeSHzx48N9frauri8tCoAXyt2/fosHg4ODu7m6CNkFYE3ImonQEqtXKJ8RXxIg6Bdy+fZvK0dvbOyIiAjm81WQbHR0lOIsphG5kIhkGgrMYXLNmjampKQvmERpTgxgfHyf1iDVjUiQUfrhiFiPSgi3WzEq0onwTq7l48eKjR4+ePXsmHtevX497ATB6Z6GioXeK6tLS0iNHjuD9e/fuLSgoYNDOzo5ZgsfIyGjt2rXE1a1bt4oROCGABGAggIQefsJ1UlISEZtgm56eTuZWGxwMQEvEFmIhAA//5lFgLCSs7IkrFIBtbW28UreJiQnWoF6helwSQityudi5rq4uoY9STgBDf+LECYopHBq/pCYil+MonKByc3OBnFmHDh3KycnBxTV1h5yjR49evXoVfuYODQ0BLaGbYAAb0aK5uVnwv3r1CjswNDQkaxBRGATUjo4OCL4YFBSEcLx2fn6elE9iFgYh5v6ppyagTiRJIXlhYYFi4k+cUo0vQ44BStXYufrTVGdEclK7GLlx4wZapjCmIMcXUT3jpPPBwUGiMTTM1GiMqCUIIjs7myzAb8NgCdIMZmVlUQwyC1cGPMF29+5dAru9vX1TUxPFF4Nnz57lLICb1tbWcljA5ggknBewAFAXszQXvJLGUouKip48ecJhgTIe7FfOEiP/fy+MTFVYWIhPsCXxrPQy1gDJhbJXK3K5jLWsVVsjrrAeBXKtAuXvLkZArkXl29/driL9twYUL/+tiVXwdzmwcyyhdqMwVio4eYNO7QbEwP3zP1y5yuAg9F8OnfJWirx3h4tzWcntlorrQI62nGLFvaC8t72ad4d/83/sXFP+AEdVykgDUETCAAAAAElFTkSuQmCC
  size: [166, 25]
  point: [0.5, 0.48]
  line_height: 12.0
  neighbours:
  - {text: Save, dx: 14.33, dy: 0.0, in_row: true, telling: false}
  - {text: Parcel, dx: -14.33, dy: -0.5, in_row: true, telling: false}
  - {text: Drop here, dx: -28.67, dy: -0.5, in_row: true, telling: false}
  - {text: Subscribe, dx: 18.17, dy: 2.42, in_row: false, telling: false}
  - {text: Ready, dx: 19.75, dy: -2.33, in_row: false, telling: false}
  - {text: 'Row 14 of the order book, with a line long enough to scrc', dx: -21.5, dy: 4.33, in_row: false, telling: false}
  - {text: 'Row 13 of the order book, with a line long enough to scro', dx: -21.5, dy: 5.75, in_row: false, telling: false}
  - {text: 'Row 12 of the order book, with a line long enough to scrc', dx: -21.5, dy: 7.17, in_row: false, telling: false}
  - {text: 'Row 11 of the order book, with a line long enough to scro', dx: -21.5, dy: 8.58, in_row: false, telling: false}
  - {text: 'Row 10 of the order book, with a line long enough to scro', dx: -21.5, dy: 10.0, in_row: false, telling: false}
  - {text: 'Row 9 of the order book, with a line long enough to scrol', dx: -21.5, dy: 11.42, in_row: false, telling: false}
