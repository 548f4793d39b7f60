package orders

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"strconv"
	"time"
)

const (
	maxOpenOrders = 3
	maxNoteLength = 140
	cancelWindow  = 15 * time.Minute
)

// Server is the HTTP API.
type Server struct {
	store Store
}

// NewServer returns a server that keeps its orders in a store.
func NewServer(store Store) *Server { return &Server{store: store} }

// Routes returns the handler of the whole API.
func (s *Server) Routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders", s.create)
	mux.HandleFunc("GET /orders", s.list)
	mux.HandleFunc("DELETE /orders/{id}", s.cancel)
	return mux
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Quantity int    `json:"quantity"`
		Note     string `json:"note"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, "the body is not JSON", http.StatusBadRequest)
		return
	}
	if request.Quantity < 1 || request.Quantity > MaxQuantity {
		http.Error(w, "the quantity is out of range", http.StatusUnprocessableEntity)
		return
	}
	if len(request.Note) > maxNoteLength {
		http.Error(w, "the note is too long", http.StatusUnprocessableEntity)
		return
	}
	open, err := s.store.CountOpen(r.Context(), r.Header.Get("X-Customer"))
	if err != nil {
		fail(w, err)
		return
	}
	if open >= maxOpenOrders {
		w.Header().Set("Retry-After", "60")
		http.Error(w, "too many open orders", http.StatusTooManyRequests)
		return
	}
	order := Order{Quantity: request.Quantity, Cents: Price(request.Quantity), Placed: time.Now()}
	if err := s.store.Save(r.Context(), order); err != nil {
		fail(w, err)
		return
	}
	respond(w, http.StatusCreated, order)
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	limit := intParam(r, "limit", PageSize())
	if limit <= 0 || limit > 500 {
		http.Error(w, "the limit is out of range", http.StatusBadRequest)
		return
	}
	found, err := s.store.List(r.Context(), r.Header.Get("X-Customer"), limit)
	if err != nil {
		fail(w, err)
		return
	}
	if len(found) >= limit {
		w.Header().Set("X-More", "true")
	}
	respond(w, http.StatusOK, len(found))
}

func (s *Server) cancel(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1000 {
		http.Error(w, "that is no order number", http.StatusBadRequest)
		return
	}
	order, err := s.store.Get(r.Context(), id)
	if err != nil {
		fail(w, err)
		return
	}
	if time.Since(order.Placed) > cancelWindow {
		http.Error(w, "it is too late to cancel", http.StatusConflict)
		return
	}
	if err := s.store.Delete(r.Context(), id); err != nil {
		fail(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func intParam(r *http.Request, name string, otherwise int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return otherwise
}

func respond[T Order | int](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}

func fail(w http.ResponseWriter, err error) {
	if errors.Is(err, ErrNotFound) {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	log.Print(err)
	http.Error(w, "something went wrong", http.StatusInternalServerError)
}
