// Command empty is the yardstick: the least that any Go program can cost.
package main

func main() {}
