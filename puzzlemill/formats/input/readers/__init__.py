"""One module for each format, listed in `options.READERS`, with two functions:

detect(source) -> whether the source looks like this format, judged by its head alone
read(source)   -> the records, as `Item`s
"""
