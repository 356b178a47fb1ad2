SELECT row_no, count(*) AS entries FROM (@rows) GROUP BY row_no;
