module github.com/tinytile/tinytile

go 1.26
