FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /out/usr/local/bin/clickup-cli ./cmd/clickup-cli \
 && ln -s clickup-cli /out/usr/local/bin/clkup \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /out/etc/ssl/certs/ca-certificates.crt \
 && install -d -m 1777 /out/tmp \
 && install -d -m 755 /out/root /out/root/.config

FROM scratch
COPY --from=build /out/ /
# HOME is /root, and anyone may enter it, so a config mounted there works with --user too.
# A database inside the container would exclude no other container, so --db must be given.
ENV HOME=/root PATH=/usr/local/bin CLICKUP_REQUIRE_DB=1
ENTRYPOINT ["clickup-cli"]
