// Tunes a model on a matrix in Go's memory, and prints the winner.
package main

// #cgo pkg-config: foldwise
// #include <foldwise/foldwise.h>
// #include <stdlib.h>
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"unsafe"
)

// A matrix without names has the columns x0, x1 and so on.
const spec = `{"target": "x2", "pipeline": [{"type": "Ridge"}], "space": {"alpha": [0.01, 1, 100]}}`

type result struct {
	BestParams map[string]any `json:"best_params"`
	BestScore  float64        `json:"best_score"`
}

func tune(rows [][3]float64) (best result, err error) {
	var (
		failure *C.fw_error
		engine  *C.fw_engine
		builder *C.fw_builder
		table   *C.fw_table
		search  *C.fw_search
		text    *C.fw_buffer
	)
	cSpec := C.CString(spec)
	defer func() {
		C.fw_buffer_release(text)
		C.fw_search_release(search)
		C.fw_table_release(table)
		C.fw_builder_release(builder)
		C.fw_engine_release(engine)
		C.fw_error_release(failure)
		C.free(unsafe.Pointer(cSpec))
	}()

	const lend = 0 // C may not keep a pointer into Go's memory, so the matrix is copied.
	if C.fw_engine_create(nil, &engine, &failure) != C.FW_OK ||
		C.fw_builder_create(C.size_t(len(rows)), &builder, &failure) != C.FW_OK ||
		C.fw_builder_add_matrix(builder, nil, C.FW_DOUBLE, unsafe.Pointer(&rows[0]), 3, 3*8, 8,
			lend, &failure) != C.FW_OK ||
		C.fw_builder_finish(builder, &table, &failure) != C.FW_OK ||
		C.fw_search_create(engine, table, cSpec, nil, &search, &failure) != C.FW_OK ||
		C.fw_search_run(search, nil, &failure) != C.FW_OK ||
		C.fw_search_result(search, &text, &failure) != C.FW_OK {
		return best, errors.New(C.GoString(C.fw_error_message(failure)))
	}
	err = json.Unmarshal([]byte(C.GoString(C.fw_buffer_data(text))), &best)
	return best, err
}

func main() {
	rows := make([][3]float64, 200)
	for i := range rows {
		a, b := math.Sin(float64(i)), math.Cos(float64(3*i))
		rows[i] = [3]float64{a, b, 2*a - b}
	}
	best, err := tune(rows)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("alpha=%v scores %.3f\n", best.BestParams["alpha"], best.BestScore)
}
