package models

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"testing"
	"time"
)

// T is set for the compiled code, which runs on the fake clock of package synctest.
var T = new(testing.T)

func (c Case) Clock() string {
	start := time.Now()
	time.Sleep(time.Duration(c.A % 1e15))
	then := start.Add(time.Duration(c.B))
	return say(time.Now().UnixNano(), time.Since(then), time.Until(then), start.Hour())
}

func (c Case) Environment() string {
	T.Helper()
	T.Cleanup(func() {})
	T.Setenv("FENCEPOST_MODEL", c.S)
	if c.A%2 == 0 {
		os.Unsetenv("FENCEPOST_MODEL")
	}
	if c.B == -1 {
		T.Log(c.S)
		T.Logf("%s", c.S)
	}
	return say(os.LookupEnv("FENCEPOST_MODEL")) + os.Getenv("FENCEPOST_MODEL")
}

func (c Case) Prints() string {
	plain, _ := fmt.Print(c.S, c.A)
	formatted, _ := fmt.Printf("%q", c.S)
	line, _ := fmt.Println(c.S, c.B)
	bytes, _ := os.Stdout.Write([]byte(c.T))
	text, err := os.Stderr.WriteString(c.T)
	return say(plain, formatted, line, bytes, text, err)
}

func (c Case) Logs() string {
	log.SetFlags(log.LstdFlags)
	log.SetPrefix("")
	log.Print(c.S)
	log.Printf("%s", c.S)
	log.Println(c.S)
	logger := choose(c.A, log.Default(), log.New(os.Stderr, c.T, 0))
	logger.Print(c.S)
	logger.Printf("%s", c.S)
	logger.Println(c.S)
	return say(log.Output(1, c.S), logger.Output(1, c.S)) + each(
		func() any { log.Panic(c.S, c.A); return nil },
		func() any { log.Panicf("%q", c.S); return nil },
		func() any { log.Panicln(c.S, c.A); return nil },
		func() any { logger.Panic(c.S, c.A); return nil },
		func() any { logger.Panicf("%q", c.S); return nil },
		func() any { logger.Panicln(c.S, c.A); return nil },
	)
}

func (c Case) LogsStructure() (keys string) {
	attributes := []slog.Attr{
		slog.Any(c.S, c.A), slog.Bool("b", true), slog.Duration("d", 1), slog.Float64("f", c.X), slog.Group(c.T, "n", 1), slog.GroupAttrs("g"),
		slog.Int("i", 1), slog.Int64("j", c.A), slog.String("s", c.S), slog.Time("t", time.Time{}), slog.Uint64("u", 1),
	}
	for _, attribute := range attributes {
		keys += attribute.Key + " "
	}
	ctx := context.Background()
	logger := choose(c.A, slog.Default(), slog.With("n", c.A), slog.New(slog.NewTextHandler(os.Stderr, nil)), slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	logger = logger.With("n", c.B).WithGroup(c.S)
	for _, write := range []func(string, ...any){slog.Debug, slog.Info, slog.Warn, slog.Error, logger.Debug, logger.Info, logger.Warn, logger.Error} {
		write(c.S, "n", c.A)
	}
	for _, write := range []func(context.Context, string, ...any){
		slog.DebugContext, slog.InfoContext, slog.WarnContext, slog.ErrorContext, logger.DebugContext, logger.InfoContext, logger.WarnContext, logger.ErrorContext,
	} {
		write(ctx, c.S, "n", c.A)
	}
	slog.Log(ctx, slog.LevelInfo, c.S)
	logger.Log(ctx, slog.LevelInfo, c.S)
	slog.LogAttrs(ctx, slog.LevelInfo, c.S, attributes...)
	logger.LogAttrs(ctx, slog.LevelInfo, c.S, attributes...)
	return keys
}

func (c Case) LoadLocation() string {
	zone, err := time.LoadLocation(choose(c.A, "", "UTC", "Europe/Berlin"))
	return say(err == nil, zone == time.UTC)
}
