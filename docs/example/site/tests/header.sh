grep -q 'My site' header.txt
