package orders

import (
	"os"
	"strconv"
)

// MaxQuantity is the most items in one order. The program sets it as it starts.
var MaxQuantity = 50

// PageSize returns how many orders a page holds, unless a request says otherwise.
func PageSize() int {
	size, err := strconv.Atoi(os.Getenv("ORDERS_PAGE_SIZE"))
	if err != nil || size < 5 {
		return 20
	}
	return min(size, 200)
}

// Price returns the cost of an order in cents, with a tenth off from a dozen up.
func Price(quantity int) int {
	if quantity >= 12 {
		return quantity * 225
	}
	return quantity * 250
}
