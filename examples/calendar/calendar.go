// Package calendar does date arithmetic. It shows equalities, a table and a clamp.
package calendar

import "fmt"

var monthLengths = [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// IsLeap reports whether a year of the Gregorian calendar has a 29th of February.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// Days returns the length of a month, which is from 1 to 12.
func Days(year, month int) (int, error) {
	if month < 1 || month > len(monthLengths) {
		return 0, fmt.Errorf("there is no month %d", month)
	}
	if month == 2 && IsLeap(year) {
		return 29, nil
	}
	return monthLengths[month-1], nil
}

// BillingDay returns the nearest day that every month has.
func BillingDay(day int) int { return max(1, min(day, 28)) }
