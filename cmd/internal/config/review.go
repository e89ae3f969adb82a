package config

import "strings"

// Review says who reviews work. At most one of its fields is set. With none, a run's own client does.
type Review struct {
	// Agent names a client. Command is a shell line, or just a client's name.
	Agent, Command string
	Off            bool
}

// reviewInOneWord reads `review: off`, `review: on`, or a command.
func reviewInOneWord(to *Review) setter {
	return scalar(func(e entry, text string) *Error {
		on, isTruth := truth(text)
		if isTruth || strings.EqualFold(text, "none") {
			return chooseReview(e, to, Review{Off: !on})
		}
		return chooseReview(e, to, Review{Command: text})
	})
}

func reviewAgent(to *Review) setter {
	return scalar(func(e entry, text string) *Error { return chooseReview(e, to, Review{Agent: text}) })
}

func reviewCommand(to *Review) setter {
	return scalar(func(e entry, text string) *Error { return chooseReview(e, to, Review{Command: text}) })
}

func chooseReview(e entry, to *Review, choice Review) *Error {
	if *to != (Review{}) {
		return e.fault("names a second reviewer", "keep one of review.agent and review.command")
	}
	*to = choice
	return nil
}
