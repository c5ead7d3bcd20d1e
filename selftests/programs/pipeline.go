// SPDX-License-Identifier: GPL-2.0

// Two goroutines that take turns, and a recursion that outgrows its first stack.
package main

import "sync"

const rounds = 100

var made, used int

//go:noinline
func produce() {
	for i := 0; i < 500; i++ {
		made += i
	}
}

//go:noinline
func consume() {
	for i := 0; i < 500; i++ {
		used += i
	}
}

//go:noinline
func producer(c chan int, done *sync.WaitGroup) {
	for i := 0; i < rounds; i++ {
		produce()
		c <- i
	}
	close(c)
	done.Done()
}

//go:noinline
func consumer(c chan int, done *sync.WaitGroup) {
	for range c {
		consume()
	}
	done.Done()
}

//go:noinline
func descend(n int) int {
	var pad [64]int

	pad[n%64] = n
	if n == 0 {
		return 0
	}
	return descend(n-1) + pad[n%64]
}

func main() {
	var done sync.WaitGroup

	c := make(chan int)
	done.Add(2)
	go producer(c, &done)
	go consumer(c, &done)
	done.Wait()
	made = descend(50)
}
