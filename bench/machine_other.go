//go:build !linux

package main

func processor() string { return unknownProcessor }
