package main

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestAPlanHasItsShapeAndFollowsItsSeed(t *testing.T) {
	for _, shape := range planShapes {
		for seed := range uint64(20) {
			p := shape.generate(seed, time.Second)
			if !reflect.DeepEqual(p, shape.generate(seed, time.Second)) {
				t.Fatalf("%s, seed %d: two plans differ", shape.name, seed)
			}
			even := slices.Clone(p)
			for i := range even {
				even[i].work = 1
			}
			if chain := int(even.agentsBound(len(p))); len(p) != shape.items || chain != shape.levels {
				t.Errorf("%s, seed %d: %d items with a chain of %d", shape.name, seed, len(p), chain)
			}
		}
	}
}

func TestTheBoundIsTheLongestChainOrTheSharedTotal(t *testing.T) {
	diamond := plan{{work: 1}, {work: 5, blockers: []int{0}}, {work: 3, fails: true, blockers: []int{0}}, {work: 2, blockers: []int{1, 2}}}
	for jobs, want := range map[int]time.Duration{8: 8, 1: 14} {
		if got := diamond.agentsBound(jobs); got != want {
			t.Errorf("with %d jobs it is %d, want %d", jobs, got, want)
		}
	}
}
