package clickuptest_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// A write can land although its reply is lost.
func Example() {
	server := clickuptest.New()
	id := server.AddTask(clickuptest.QueueListID, clickuptest.Task{Name: "Update the changelog"})
	server.Fail(clickuptest.Fault{Method: http.MethodPut, Path: "/v2/task/*", AfterWrite: true, Status: http.StatusBadGateway})

	client := &http.Client{Transport: server.Transport()}
	req, err := http.NewRequest(http.MethodPut, "http://clickup.test/api/v2/task/"+id, strings.NewReader(`{"status":"in progress"}`))
	if err != nil {
		log.Fatal(err)
	}
	req.Header.Set("Authorization", clickuptest.Token)
	resp, err := client.Do(req)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()

	task, _ := server.Task(id)
	fmt.Println(resp.Status)
	fmt.Println(task.Status)
	fmt.Println(server.Count(http.MethodPut, "/v2/task/*"), "request")
	// Output:
	// 502 Bad Gateway
	// in progress
	// 1 request
}
